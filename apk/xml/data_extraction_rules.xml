<?xml version="1.0" encoding="utf-8"?>
<!-- From Android 12, allowBackup="false" no longer stops a transfer to another device. -->
<data-extraction-rules>
  <cloud-backup><exclude domain="root" /><exclude domain="file" /><exclude domain="external" /></cloud-backup>
  <device-transfer><exclude domain="root" /><exclude domain="file" /><exclude domain="external" /></device-transfer>
</data-extraction-rules>
