<?xml version="1.0" encoding="utf-8"?>
<executable>
  <category>Filtering.Morphology</category>
  <title>CUDA Margin</title>
  <description>Grows or shrinks every label by a true distance, on an NVIDIA GPU. No label covers another.</description>
  @credits@
  <parameters>
    <label>Filter</label>
    <description>The label maps and the settings</description>
    <image type="label">
      <name>inputVolume</name>
      <label>Input volume</label>
      <channel>input</channel>
      <index>0</index>
      <description>The label map to filter</description>
    </image>
    <image type="label" reference="inputVolume">
      <name>outputVolume</name>
      <label>Output volume</label>
      <channel>output</channel>
      <index>1</index>
      <description>The result, with the input's geometry and voxel type</description>
    </image>
    <double>
      <name>distance</name>
      <longflag>distance</longflag>
      <description>In millimetres. A negative distance shrinks.</description>
      <label>Distance (mm)</label>
      <default>3.0</default>
      <constraints>
        <minimum>-100</minimum>
        <maximum>100</maximum>
        <step>0.5</step>
      </constraints>
    </double>
  </parameters>
@device_parameters@</executable>
