<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>$app_id</id>
  <name>Nosce</name>
  <summary>An offline assistant that remembers you</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <description>
    <p>
      Nosce runs a language model on your own computer. The model tests itself to find out what it
      can and cannot do, and warns you when a reply is likely to be wrong.
    </p>
    <p>
      It remembers your conversations, in a memory that you can search, edit and erase. Nothing
      that you write leaves the computer.
    </p>
  </description>
  <launchable type="desktop-id">nosce.desktop</launchable>
  <provides>
    <binary>nosce</binary>
  </provides>
  <content_rating type="oars-1.1"/>
  <releases>
    <release version="$version" date="$date"/>
  </releases>
</component>
