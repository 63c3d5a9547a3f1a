<?xml version="1.0" encoding="utf-8"?>
<executable>
  <category>Filtering.Morphology</category>
  <title>CUDA Watershed</title>
  <description>Numbers the basins that fill from the minima of a volume, on an NVIDIA GPU.</description>
  @credits@
  <parameters>
    <label>Filter</label>
    <description>The volumes and the settings</description>
    <image>
      <name>inputVolume</name>
      <label>Input volume</label>
      <channel>input</channel>
      <index>0</index>
      <description>The volume to flood, such as a gradient magnitude</description>
    </image>
    <image type="label" reference="inputVolume">
      <name>outputVolume</name>
      <label>Output volume</label>
      <channel>output</channel>
      <index>1</index>
      <description>A label map with the input's geometry</description>
    </image>
    <double>
      <name>level</name>
      <longflag>level</longflag>
      <description>Minima no deeper than this get no basin of their own.</description>
      <label>Level</label>
      <default>0</default>
    </double>
    <boolean>
      <name>noLines</name>
      <longflag>noLines</longflag>
      <description>Otherwise lines of 0 part the basins.</description>
      <label>No lines</label>
      <default>false</default>
    </boolean>
    <string-enumeration>
      <name>connectivity</name>
      <longflag>connectivity</longflag>
      <description>With full, voxels that share only an edge or a corner touch too.</description>
      <label>Connectivity</label>
      <default>faces</default>
      <element>faces</element>
      <element>full</element>
    </string-enumeration>
  </parameters>
@device_parameters@</executable>
