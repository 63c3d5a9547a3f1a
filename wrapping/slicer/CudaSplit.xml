<?xml version="1.0" encoding="utf-8"?>
<executable>
  <category>Filtering.Morphology</category>
  <title>CUDA Split</title>
  <description>Numbers the objects of a mask, and splits those that touch, on an NVIDIA GPU.</description>
  @credits@
  <parameters>
    <label>Filter</label>
    <description>The volumes and the settings</description>
    <image type="label">
      <name>inputVolume</name>
      <label>Input volume</label>
      <channel>input</channel>
      <index>0</index>
      <description>All its labels count as one mask</description>
    </image>
    <image type="label" reference="inputVolume">
      <name>outputVolume</name>
      <label>Output volume</label>
      <channel>output</channel>
      <index>1</index>
      <description>A label map with the input's geometry</description>
    </image>
    <double>
      <name>height</name>
      <longflag>height</longflag>
      <description>The radius of a neck must be this much less than that of both sides.</description>
      <label>Height (mm)</label>
      <default>0.5</default>
    </double>
  </parameters>
@device_parameters@</executable>
