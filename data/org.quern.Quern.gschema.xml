<?xml version="1.0" encoding="UTF-8"?>
<schemalist gettext-domain="quern">
  <schema id="org.quern.Quern" path="/org/quern/Quern/">
    <key name="formulas" type="a(ss)">
      <default>[]</default>
      <summary>Derived events</summary>
      <description>Pairs of a name and a formula: a weighted sum of events, or a ratio of two.</description>
    </key>
    <key name="source-map" type="a(ss)">
      <default>[]</default>
      <summary>Path substitutions</summary>
      <description>Pairs of the start of a path in a profile and the folder that has those files now, in the order in which they are tried.</description>
    </key>
    <key name="source-folders" type="as">
      <default>[]</default>
      <summary>Source folders</summary>
      <description>Folders to search for source files and binaries.</description>
    </key>
    <key name="sysroot" type="s">
      <default>''</default>
      <summary>Sysroot</summary>
      <description>A copy of the root folder of the machine that was profiled.</description>
    </key>
    <key name="editor" type="s">
      <default>''</default>
      <summary>Editor command</summary>
      <description>Opens a source line: {file} and {line} are filled in. If empty, the default text editor is used.</description>
    </key>
    <key name="att-syntax" type="b">
      <default>false</default>
      <summary>AT&amp;T syntax</summary>
      <description>Show x86 instructions in AT&amp;T syntax, not Intel syntax.</description>
    </key>
    <key name="instruction-bytes" type="b">
      <default>false</default>
      <summary>Instruction bytes</summary>
      <description>Show the bytes of each instruction.</description>
    </key>
  </schema>
</schemalist>
