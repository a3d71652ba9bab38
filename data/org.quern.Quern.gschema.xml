<?xml version="1.0" encoding="UTF-8"?>
<schemalist>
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
    <key name="own-code" type="a(ssb)">
      <default>[]</default>
      <summary>Corrections to My Code</summary>
      <description>A project, a pattern as for --hide, and whether that code is your own. Later ones win.</description>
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
    <key name="remote-hosts" type="a(ss)">
      <default>[]</default>
      <summary>Recent hosts, each with its last path</summary>
    </key>
    <key name="recording-method" type="s">
      <default>'count'</default>
      <summary>How the last program was profiled: count, stacks or sample</summary>
    </key>
    <key name="recording" type="(ssbb)">
      <default>('', '', false, false)</default>
      <summary>The last program that was profiled, its folder, and the two simulations</summary>
    </key>
    <key name="valgrind-options" type="s">
      <default>''</default>
      <summary>What was passed on to Valgrind for that program</summary>
    </key>
    <key name="window-width" type="i">
      <default>1360</default>
      <summary>Window width</summary>
    </key>
    <key name="window-height" type="i">
      <default>860</default>
      <summary>Window height</summary>
    </key>
    <key name="window-maximized" type="b">
      <default>false</default>
      <summary>Window maximized</summary>
    </key>
    <key name="layout" type="s">
      <default>''</default>
      <summary>The panes, their shares of the window, and their views</summary>
    </key>
    <key name="layouts" type="a(ss)">
      <default>[]</default>
      <summary>Saved layouts, each after its name</summary>
    </key>
    <key name="places" type="a(s(ssss)asa(sdd))">
      <default>[]</default>
      <summary>Where the last profiles were left</summary>
      <description>The location, the selected function, the events, and the views in sight with how far they were scrolled.</description>
    </key>
    <key name="list-width" type="i">
      <default>0</default>
      <summary>Width of the function list</summary>
      <description>This and the next two are read only while there is no layout.</description>
    </key>
    <key name="views-height" type="i">
      <default>0</default>
      <summary>Height above the callers and callees</summary>
    </key>
    <key name="callers-width" type="i">
      <default>0</default>
      <summary>Width of the callers</summary>
    </key>
    <key name="grouping" type="s">
      <default>'none'</default>
      <summary>Grouping of the function list</summary>
    </key>
    <key name="flame-inverted" type="b">
      <default>false</default>
      <summary>Inverted flame graph</summary>
    </key>
    <key name="treemap-kind" type="u">
      <range min="0" max="2"/>
      <default>0</default>
      <summary>Kind of treemap</summary>
    </key>
    <key name="tree-kind" type="u">
      <range min="0" max="3"/>
      <default>0</default>
      <summary>Kind of Tree</summary>
    </key>
    <key name="graph-caller-depth" type="d">
      <default>1</default>
      <summary>Levels of callers in the call graph</summary>
    </key>
    <key name="graph-callee-depth" type="d">
      <default>12</default>
      <summary>Levels of callees in the call graph</summary>
    </key>
    <key name="graph-least-percent" type="d">
      <default>3</default>
      <summary>Least cost in the call graph</summary>
    </key>
    <key name="graph-direction" type="u">
      <range min="0" max="1"/>
      <default>0</default>
      <summary>Direction of the call graph</summary>
    </key>
  </schema>
</schemalist>
