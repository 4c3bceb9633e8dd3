# LibreLane runs this at the start of each timing analysis. Between synthesis and extraction it
# would itself measure only one corner.

dict for {name corner} [lln::get_corner_dict] {
    write_metric_num "timing__setup__ws__corner:$name" [worst_slack -corner $name -max]
    write_metric_num "timing__hold__ws__corner:$name" [worst_slack -corner $name -min]

    # LibreLane's own figure passes over each register whose worst path comes from a port.
    foreach path [find_timing_paths -corner $name -path_delay max \
        -from [all_registers -clock_pins] -to [all_registers -data_pins]] {
        write_metric_num "xgcd__inner__ws__corner:$name" [get_property $path slack]
    }

    puts "%OL_CREATE_REPORT paths-$name.rpt"
    report_checks -corner $name -group_path_count 20 -fields {fanout cap slew net} -digits 3
    puts "%OL_END_REPORT"
}

# For the list of tools in the report. This fails in OpenSTA, which runs some of the analyses.
catch {puts "OpenROAD version [ord::openroad_version]"}
