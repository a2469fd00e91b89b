<?xml version="1.0" encoding="UTF-8"?>
<!-- For Linux desktops. Types that other programs open, such as PNG, are left to them. -->
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-seamscope-view">
    <comment>Seamscope view</comment>
    <icon name="seamscope"/>
    <glob pattern="*.seamview"/>
  </mime-type>
  <mime-type type="application/x-seamscope-world">
    <comment>Heightmap or Minecraft region</comment>
    <glob pattern="*.r16"/>
    <glob pattern="*.r32"/>
    <glob pattern="*.hgt"/>
    <glob pattern="*.mca"/>
  </mime-type>
</mime-info>
