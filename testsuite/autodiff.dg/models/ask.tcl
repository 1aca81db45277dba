# Runs modeltool.lib.c's program, which MODELTOOL names.

if {![info exists MODELTOOL]} {
    set MODELTOOL [file dirname $PLUGIN]/testsuite/modeltool
}

# One answer for each question, or else the error.
proc ask {models questions} {
    catch {exec $::MODELTOOL {*}$models << "[join $questions \n]\n"} printed
    return [lsearch -all -inline -not [split $printed \n] "child process exited abnormally"]
}
