<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-cresceptron">
    <comment>Cresceptron project</comment>
    <sub-class-of type="application/zip"/>
    <icon name="cresceptron"/>
    <glob pattern="*.cresceptron"/>
  </mime-type>
</mime-info>
