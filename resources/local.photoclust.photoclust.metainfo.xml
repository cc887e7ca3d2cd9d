<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>local.photoclust.photoclust</id>
  <name>photoclust</name>
  <summary>Find duplicate photos, scenes and objects</summary>
  <description>
    <p>
      Drop a folder of photos on photoclust, and it groups their copies, edits and shots of the same
      scene. Draw a box round something to find it in every other photo.
    </p>
    <p>
      Clean-up shows its plan first, moves files to the trash, and can be undone. Everything
      happens on your computer, with no network connection.
    </p>
  </description>
  <launchable type="desktop-id">photoclust.desktop</launchable>
  <provides>
    <binary>photoclust</binary>
    <mediatype>inode/directory</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
