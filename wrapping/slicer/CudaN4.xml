<?xml version="1.0" encoding="utf-8"?>
<executable>
  <category>Filtering</category>
  <title>CUDA N4 Bias Correction</title>
  <description>Removes the slow changes of brightness from an MR volume with N4, on an NVIDIA GPU.</description>
  @credits@
  <parameters>
    <label>Filter</label>
    <description>The volumes and the settings</description>
    <image>
      <name>inputVolume</name>
      <label>Input volume</label>
      <channel>input</channel>
      <index>0</index>
      <description>The volume to correct</description>
    </image>
    <image type="label">
      <name>maskVolume</name>
      <longflag>maskVolume</longflag>
      <label>Mask</label>
      <channel>input</channel>
      <description>Only its voxels count. Without one, those above Otsu's threshold do.</description>
    </image>
    <image reference="inputVolume">
      <name>outputVolume</name>
      <label>Output volume</label>
      <channel>output</channel>
      <index>1</index>
      <description>The corrected volume, in real numbers</description>
    </image>
    <image reference="inputVolume">
      <name>outputBiasField</name>
      <longflag>outputBiasField</longflag>
      <label>Output bias field</label>
      <channel>output</channel>
      <description>The field that the input is divided by</description>
    </image>
    <integer-vector>
      <name>meshResolution</name>
      <longflag>meshResolution</longflag>
      <label>B-spline grid resolution</label>
      <description>The spans of the first level along each axis</description>
      <default>1,1,1</default>
    </integer-vector>
    <double>
      <name>fullWidth</name>
      <longflag>fullWidth</longflag>
      <label>Bias field full width at half maximum</label>
      <description>Of the blur that the field causes in the histogram of logarithms</description>
      <default>0.15</default>
    </double>
  </parameters>
  <parameters advanced="true">
    <label>Advanced</label>
    <description>Further settings of N4</description>
    <integer-vector>
      <name>iterations</name>
      <longflag>iterations</longflag>
      <label>Number of iterations</label>
      <description>The most for each level</description>
      <default>50,40,30</default>
    </integer-vector>
    <double>
      <name>convergenceThreshold</name>
      <longflag>convergenceThreshold</longflag>
      <label>Convergence threshold</label>
      <description>A level ends once the field changes less.</description>
      <default>0.0001</default>
    </double>
    <integer>
      <name>splineOrder</name>
      <longflag>splineOrder</longflag>
      <label>B-spline order</label>
      <description>From 1 to 3</description>
      <default>3</default>
    </integer>
    <integer>
      <name>shrinkFactor</name>
      <longflag>shrinkFactor</longflag>
      <label>Shrink factor</label>
      <description>The field is fitted to so many times fewer voxels along each axis.</description>
      <default>4</default>
    </integer>
    <image>
      <name>weightVolume</name>
      <longflag>weightVolume</longflag>
      <label>Weights</label>
      <channel>input</channel>
      <description>How much each voxel counts</description>
    </image>
    <double>
      <name>wienerFilterNoise</name>
      <longflag>wienerFilterNoise</longflag>
      <label>Wiener filter noise</label>
      <description>Damps the sharpening of the histogram.</description>
      <default>0.01</default>
    </double>
    <integer>
      <name>histogramBins</name>
      <longflag>histogramBins</longflag>
      <label>Number of histogram bins</label>
      <description>From 2 to 65535</description>
      <default>200</default>
    </integer>
  </parameters>
@device_parameters@</executable>
