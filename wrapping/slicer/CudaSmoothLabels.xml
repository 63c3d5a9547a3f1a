<?xml version="1.0" encoding="utf-8"?>
<executable>
  <category>Filtering.Morphology</category>
  <title>CUDA Smooth Labels</title>
  <description>Smooths all labels together, on an NVIDIA GPU. Labels that touch stay without a gap under median.</description>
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
      <name>method</name>
      <longflag>method</longflag>
      <description>median gives each voxel the commonest label around it; open removes spurs; close fills gaps.</description>
      <label>Method</label>
      <default>median</default>
      <element>median</element>
      <element>open</element>
      <element>close</element>
    </string-enumeration>
    <double>
      <name>radius</name>
      <longflag>radius</longflag>
      <description>In millimetres, rounded to whole voxels along each axis.</description>
      <label>Radius (mm)</label>
      <default>1.5</default>
      <constraints>
        <minimum>0</minimum>
        <maximum>20</maximum>
        <step>0.5</step>
      </constraints>
    </double>
  </parameters>
@device_parameters@</executable>
