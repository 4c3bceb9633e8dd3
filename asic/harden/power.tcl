# In place of corners.tcl: find the power from the activity that lies beside this file.

set folder [file dirname $::env(STA_EXTRA_CORNER_TCL_FILE)]
read_saif -scope macro [file join $folder activity.saif]

puts "%OL_CREATE_REPORT power.rpt"
report_activity_annotation -report_unannotated
report_power -corner $corner_name -digits 6
puts "%OL_END_REPORT"

# The rest of the step would only repeat the stage's timing reports.
exit 0
