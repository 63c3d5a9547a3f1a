  <parameters>
    <label>Device</label>
    <description>Where the filter runs; the voxels are the same everywhere</description>
    <string-enumeration>
      <name>device</name>
      <longflag>device</longflag>
      <description>auto takes the GPU if there is one; gpu makes its absence an error.</description>
      <label>Device</label>
      <default>auto</default>
      <element>auto</element>
      <element>gpu</element>
      <element>cpu</element>
    </string-enumeration>
    <string>
      <name>lastRun</name>
      <label>Last run</label>
      <channel>output</channel>
      <description>Where the filter last ran, with the algorithm or the reason</description>
    </string>
  </parameters>
