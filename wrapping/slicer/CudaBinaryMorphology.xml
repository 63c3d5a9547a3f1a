<?xml version="1.0" encoding="utf-8"?>
<executable>
  <category>Filtering.Morphology</category>
  <title>CUDA Binary Morphology</title>
  <description>Grows, shrinks or smooths one label with ITK's binary morphology, on an NVIDIA GPU. A growing label covers its neighbours.</description>
  @credits@
  <parameters>
    <label>Filter</label>
    <description>The volumes and the size of the filter</description>
    <image type="label">
      <name>inputVolume</name>
      <label>Input volume</label>
      <channel>input</channel>
      <index>0</index>
      <description>The volume to filter</description>
    </image>
    <image type="label" reference="inputVolume">
      <name>outputVolume</name>
      <label>Output volume</label>
      <channel>output</channel>
      <index>1</index>
      <description>The result, with the input's geometry and voxel type</description>
    </image>
    <string-enumeration>
      <name>operation</name>
      <longflag>operation</longflag>
      <description>open removes islands and spurs; close fills holes and gaps.</description>
      <label>Operation</label>
      <default>dilate</default>
      <element>dilate</element>
      <element>erode</element>
      <element>open</element>
      <element>close</element>
    </string-enumeration>
    <integer>
      <name>label</name>
      <longflag>label</longflag>
      <description>The value of the label to change. Voxels that it loses become 0.</description>
      <label>Label</label>
      <default>1</default>
    </integer>
    <double>
      <name>radius</name>
      <longflag>radius</longflag>
      <description>In millimetres, rounded to whole voxels along each axis.</description>
      <label>Radius (mm)</label>
      <default>3.0</default>
      <constraints>
        <minimum>0</minimum>
        <maximum>100</maximum>
        <step>0.5</step>
      </constraints>
    </double>
    <string-enumeration>
      <name>shape</name>
      <longflag>shape</longflag>
      <description>Of the structuring element.</description>
      <label>Shape</label>
      <default>ball</default>
      <element>ball</element>
      <element>box</element>
      <element>cross</element>
    </string-enumeration>
  </parameters>
@device_parameters@</executable>
