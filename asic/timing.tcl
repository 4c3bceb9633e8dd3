# The estimate's second half: time netlist.v without wires and then, as far as is asked, once it is
# placed and once its timing is repaired.
#
# The environment gives XGCD_TOP, XGCD_CLOCK, XGCD_STAGE, XGCD_REPAIR_SHARE and XGCD_EXCLUDED_CELLS.
# The figures go to figures.json, and the worst paths of each stage to paths-<stage>.txt.

set figures [dict create]
set weak_buffers {*__buf_1 *__buf_2 *__clkbuf_1 *__clkbuf_2}

proc load_netlist {} {
    read_lef technology.lef
    read_lef cells.lef
    read_liberty cells.lib
    read_verilog netlist.v
    link_design $::env(XGCD_TOP)
}

# A core sits inside a chip, so its ports are neither timed nor tied to the edge of a die.
# Returns how many ports are left: 1 if the clock is among them.
proc drop_data_ports {} {
    set left 0
    foreach terminal [[ord::get_db_block] getBTerms] {
        if {[string map {\\ {}} [$terminal getName]] eq $::env(XGCD_CLOCK)} {
            incr left
        } else {
            odb::dbBTerm_destroy $terminal
        }
    }
    return $left
}

# An ideal clock of this period, in ns.
proc set_period {period} {
    create_clock -name core -period $period [all_inputs]
    set_clock_transition 0.1 [get_clocks core]
}

# The worst setup slack at this period.
proc slack_at {period} {
    set_period $period
    return [worst_slack -max]
}

# Lengthens the period by the missing slack until none is missing. A path between opposite edges
# gains only half of each increase, and so takes several rounds.
proc least_period {stage} {
    set period 0.1
    set slack [slack_at $period]
    set rounds 0
    while {$slack <= -0.0001} {
        if {[incr rounds] == 100} {
            error "timing is not met at any period"
        }
        set period [expr {$period - $slack}]
        set slack [slack_at $period]
    }
    report_checks -group_path_count 5 -digits 3 -fields {fanout cap slew net} > paths-$stage.txt
    # The slack is infinite when no path leads from one register to another.
    if {$slack > 1e6} {
        return null
    }
    return [format %.3f $period]
}

proc place {} {
    set_dont_use $::env(XGCD_EXCLUDED_CELLS)
    # ABC chose its buffers with no knowledge of distances.
    remove_buffers
    initialize_floorplan -site unithd -utilization 50 -aspect_ratio 1 -core_space 2
    make_tracks
    global_placement -skip_io -density 0.55
}

proc rebuffer {} {
    # Every wire counts as met2: kohm and pF for each micron.
    set_wire_rc -resistance 1.22e-3 -capacitance 1.36e-4
    # This step is blind to timing, and would build slow trees from the weakest buffers that do.
    set_dont_use $::weak_buffers
    set_max_fanout 20 [current_design]
    set_max_transition 0.4 [current_design]
    estimate_parasitics -placement
    repair_design
    estimate_parasitics -placement
}

# Resizes, buffers and clones the gates of every path that misses this period. It need not be met.
proc repair_towards {period} {
    # A weak buffer is now chosen only where it gains time, as by shielding a path from a load.
    unset_dont_use $::weak_buffers
    set_period $period
    repair_timing -setup -skip_last_gasp -repair_tns 100
    estimate_parasitics -placement
}

proc record {stage} {
    dict set ::figures ${stage}_cells [llength [[ord::get_db_block] getInsts]]
    dict set ::figures ${stage}_area_um2 [expr {round(1e12 * [rsz::design_area])}]
    dict set ::figures ${stage}_period_ns [least_period $stage]
}

load_netlist
dict set figures clock_ports [drop_data_ports]
if {[dict get $figures clock_ports]} {
    dict set figures period_ns [least_period synthesis]
    set timed [llength [all_registers -clock core]]
    dict set figures untimed_registers [expr {[llength [all_registers]] - $timed}]

    if {$::env(XGCD_STAGE) ne "synthesis"} {
        place
        rebuffer
        record placed
    }
    if {$::env(XGCD_STAGE) eq "repaired"} {
        set placed_period [dict get $figures placed_period_ns]
        if {$placed_period ne "null"} {
            repair_towards [expr {$placed_period * $::env(XGCD_REPAIR_SHARE)}]
        }
        record repaired
    }
}

set members {}
dict for {name value} $figures {
    lappend members "\"$name\": $value"
}
set channel [open figures.json w]
puts $channel "{[join $members {, }]}"
close $channel
