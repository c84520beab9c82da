<?xml version="1.0"?>
<package format="3">
  <name>sample_msgs</name>
  <license>Apache-2.0</license>
</package>
