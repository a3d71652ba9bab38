<?xml version="1.0" encoding="UTF-8"?>
<schemalist gettext-domain="quern">
  <schema id="org.quern.Quern" path="/org/quern/Quern/">
    <key name="formulas" type="a(ss)">
      <default>[]</default>
      <summary>Derived events</summary>
      <description>Pairs of a name and a formula: a weighted sum of events, or a ratio of two.</description>
    </key>
  </schema>
</schemalist>
