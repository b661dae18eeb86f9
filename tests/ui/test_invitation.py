def test_a_new_model_invites_its_first_tests_once(open_window, until, click):
    window = open_window()
    until(window.invitation.isVisible)
    click(window.invitation.watch)
    assert not window.invitation.isVisible()
    until(lambda: not window.loop.running, 120)
    assert window.session.journal.count() == 8
    window.close()
    again = open_window()
    until(lambda: again.loop.attempt)
    assert not again.invitation.isVisible()
