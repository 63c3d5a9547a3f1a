<?xml version="1.0" encoding="utf-8"?>
<executable>
  <category>Filtering.Denoising</category>
  <title>CUDA Gaussian Blur</title>
  <description>Blurs with a recursive Gaussian, on an NVIDIA GPU. The result equals Gaussian Blur Image Filter's.</description>
  @credits@
  <parameters>
    <label>Filter</label>
    <description>The volumes and the size of the filter</description>
    <image>
      <name>inputVolume</name>
      <label>Input volume</label>
      <channel>input</channel>
      <index>0</index>
      <description>The volume to filter</description>
    </image>
    <image reference="inputVolume">
      <name>outputVolume</name>
      <label>Output volume</label>
      <channel>output</channel>
      <index>1</index>
      <description>The result, with the input's geometry and voxel type</description>
    </image>
    <double>
      <name>sigma</name>
      <flag>s</flag>
      <longflag>sigma</longflag>
      <description>The standard deviation, in millimetres.</description>
      <label>Sigma</label>
      <default>1.0</default>
    </double>
  </parameters>
@device_parameters@</executable>
