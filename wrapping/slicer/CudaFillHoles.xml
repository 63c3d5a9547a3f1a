<?xml version="1.0" encoding="utf-8"?>
<executable>
  <category>Filtering.Morphology</category>
  <title>CUDA Fill Holes</title>
  <description>Fills the background that a label encloses, for every label, on an NVIDIA GPU. No label covers another.</description>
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
    <string-enumeration>
      <name>connectivity</name>
      <longflag>connectivity</longflag>
      <description>With full, a hole also leaks where voxels share only an edge or a corner.</description>
      <label>Connectivity</label>
      <default>faces</default>
      <element>faces</element>
      <element>full</element>
    </string-enumeration>
  </parameters>
@device_parameters@</executable>
