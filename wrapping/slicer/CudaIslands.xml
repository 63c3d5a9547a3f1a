<?xml version="1.0" encoding="utf-8"?>
<executable>
  <category>Filtering.Morphology</category>
  <title>CUDA Islands</title>
  <description>Removes the small islands of every label, or keeps its largest, on an NVIDIA GPU.</description>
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
    <integer>
      <name>minimumSize</name>
      <longflag>minimumSize</longflag>
      <description>Islands of fewer voxels are removed.</description>
      <label>Minimum size (voxels)</label>
      <default>1000</default>
    </integer>
    <integer>
      <name>keepLargest</name>
      <longflag>keepLargest</longflag>
      <description>How many islands each label keeps; 0 keeps all that are large enough.</description>
      <label>Keep largest</label>
      <default>0</default>
    </integer>
    <string-enumeration>
      <name>connectivity</name>
      <longflag>connectivity</longflag>
      <description>With full, voxels that share only an edge or a corner belong to one island.</description>
      <label>Connectivity</label>
      <default>faces</default>
      <element>faces</element>
      <element>full</element>
    </string-enumeration>
  </parameters>
@device_parameters@</executable>
