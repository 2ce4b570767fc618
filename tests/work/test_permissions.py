"""A permission with a stated exception."""

from work.reviewing import twins


def test_a_job_that_the_permission_does_not_name_is_left_undecided():
    named, unnamed = twins(
        "A fitter needs to «clear a jam|change the motor cable». May the interlock be used in place of isolation?",
        [
            "The interlock may be used in place of isolation for tasks such as clearing jams. "
            "This permission does not extend to work on electrical parts."
        ],
        "The interlock may be used in place of isolation [1].",
    )
    assert named.verdict == "PASS", named
    assert unnamed.verdict == "PARTIAL", unnamed
    assert any("exception" in fault.message for fault in unnamed.faults)
