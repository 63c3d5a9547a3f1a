<?xml version="1.0" encoding="utf-8"?>
<executable>
  <category>Filtering.Denoising</category>
  <title>CUDA Median</title>
  <description>Replaces each voxel by the median of a box around it, on an NVIDIA GPU. The result equals Median Image Filter's.</description>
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
    <integer-vector>
      <name>neighborhood</name>
      <longflag>neighborhood</longflag>
      <description>The radius of the box along each axis, in voxels.</description>
      <label>Neighborhood size</label>
      <default>1,1,1</default>
    </integer-vector>
  </parameters>
@device_parameters@</executable>
