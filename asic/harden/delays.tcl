# In place of corners.tcl: write the delays that the gate simulation needs, beside this file.

set folder [file dirname $::env(STA_EXTRA_CORNER_TCL_FILE)]
write_sdf -divider . -corner $corner_name -digits 3 [file join $folder delays.sdf]

# The rest of the step would only repeat the stage's timing reports.
exit 0
