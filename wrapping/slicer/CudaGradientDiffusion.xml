<?xml version="1.0" encoding="utf-8"?>
<executable>
  <category>Filtering.Denoising</category>
  <title>CUDA Gradient Anisotropic Diffusion</title>
  <description>Smooths within regions and keeps their edges, on an NVIDIA GPU. The result equals Gradient Anisotropic Diffusion's.</description>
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
      <description>The result, with the input's geometry and voxel type</description>
    </image>
    <double>
      <name>conductance</name>
      <longflag>conductance</longflag>
      <description>Lower values keep weaker edges.</description>
      <label>Conductance</label>
      <default>1</default>
      <constraints>
        <minimum>0.01</minimum>
        <maximum>10</maximum>
        <step>0.01</step>
      </constraints>
    </double>
    <integer>
      <name>numberOfIterations</name>
      <longflag>iterations</longflag>
      <description>More of them smooth more.</description>
      <label>Iterations</label>
      <default>5</default>
      <constraints>
        <minimum>1</minimum>
        <maximum>100</maximum>
        <step>1</step>
      </constraints>
    </integer>
    <double>
      <name>timeStep</name>
      <longflag>timeStep</longflag>
      <description>Stable up to a sixteenth of the smallest spacing. 0 takes a stable step, and at most 0.0625.</description>
      <label>Time step</label>
      <default>0</default>
      <constraints>
        <minimum>0</minimum>
        <maximum>0.0625</maximum>
        <step>0.001</step>
      </constraints>
    </double>
    <boolean>
      <name>useImageSpacing</name>
      <longflag>useImageSpacing</longflag>
      <description>Measure gradients in millimetres, not in voxels.</description>
      <label>Use image spacing</label>
      <default>true</default>
    </boolean>
  </parameters>
@device_parameters@</executable>
