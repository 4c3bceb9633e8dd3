# The constraints until the routes are extracted: those of constraints.sdc, and tighter ones for
# each step that shapes the layout. LibreLane reads this file at the start of every step.

set has_tree [llength [get_cells -quiet clkbuf_*]]
set only_measures [string match OpenROAD.STA* $::env(STEP_ID)]

if {!$only_measures} {
    set ::env(CLOCK_PERIOD) [expr {$has_tree ? $repair_aim_ns : $placement_aim_ns}]
}
source [file dirname $::env(PNR_SDC_FILE)]/constraints.sdc
if {$only_measures} {
    # The ports keep their own times.
} elseif {!$has_tree} {
    # The tree's delay is still to come, and it counts against the outputs.
    set_output_delay -max [expr {$outside_aim_ns + 1.2}] -clock core [all_outputs]
} elseif {$::env(STEP_ID) ne "OpenROAD.ResizerTimingPostGRT"} {
    # Repair gets no further than a worst path that is out of reach, so the last one leaves these.
    set_input_delay -max $outside_aim_ns -clock core [all_inputs -no_clocks]
    set_output_delay -max $outside_aim_ns -clock core [all_outputs]
}

# Until the clock has its tree, one gate would seem to drive every flip-flop.
if {$has_tree} {
    set_propagated_clock [all_clocks]
} else {
    unset_propagated_clock [all_clocks]
}

# ABC's buffers know nothing of distances, and would pull the bit slices apart. LibreLane's own
# option removes them only after placement, and with them the placer's better ones.
if {$::env(STEP_ID) eq "OpenROAD.Floorplan"} {
    remove_buffers
}
