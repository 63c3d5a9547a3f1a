<?xml version="1.0" encoding="utf-8"?>
<executable>
  <category>Filtering</category>
  <title>CUDA Resample Scalar Volume</title>
  <description>Changes the spacing, on an NVIDIA GPU. The result equals Resample Scalar Volume's, but repeats the edge where that ends in zeros.</description>
  @credits@
  <parameters>
    <label>Filter</label>
    <description>The volumes and the settings of the filter</description>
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
      <description>The result, with the input's origin, direction and voxel type</description>
    </image>
    <float-vector>
      <name>outputPixelSpacing</name>
      <flag>s</flag>
      <longflag>spacing</longflag>
      <description>Along each axis, in millimetres. 0 keeps the spacing of the input.</description>
      <label>Spacing</label>
      <default>0,0,0</default>
    </float-vector>
    <string-enumeration>
      <name>interpolationType</name>
      <flag>i</flag>
      <longflag>interpolation</longflag>
      <description>auto is linear for grey values, and stops at an image that looks like labels: take nearestNeighbor for those. The last five are windowed sincs, which run on the CPU.</description>
      <label>Interpolation</label>
      <default>auto</default>
      <element>auto</element>
      <element>linear</element>
      <element>nearestNeighbor</element>
      <element>bspline</element>
      <element>hamming</element>
      <element>cosine</element>
      <element>welch</element>
      <element>lanczos</element>
      <element>blackman</element>
    </string-enumeration>
  </parameters>
@device_parameters@</executable>
