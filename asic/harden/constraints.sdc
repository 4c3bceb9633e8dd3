# Timing constraints for an xgcd core. LibreLane sets the variables from config.json.

set clock_port [get_ports $::env(CLOCK_PORT)]
create_clock -name core -period $::env(CLOCK_PERIOD) $clock_port
set_clock_uncertainty -setup 0.2 core
set_clock_uncertainty -hold 0.1 core
set_clock_transition 0.15 core

# The logic outside gets a fixed time, not a share of the period. Every slack then moves one for one
# with the period, so the period less the worst slack is the shortest one that works.
set outside_ns 2.0
set_input_delay $outside_ns -clock core [all_inputs -no_clocks]
set_output_delay $outside_ns -clock core [all_outputs]

set_driving_cell -lib_cell sky130_fd_sc_hd__buf_2 -pin X [all_inputs -no_clocks]
set_driving_cell -lib_cell sky130_fd_sc_hd__clkbuf_8 -pin X $clock_port
set_load 0.03 [all_outputs]

set_max_fanout 64 [current_design]
set_max_transition $::env(MAX_TRANSITION_CONSTRAINT) [current_design]

# For the variation between two places on one die.
set_timing_derate -early 0.95
set_timing_derate -late 1.05
