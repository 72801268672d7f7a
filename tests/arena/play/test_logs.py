from arena.players.logs import MAX_LOG_BYTES, LogRecorder, as_text, from_text


def test_a_long_log_keeps_its_head_and_its_tail():
    log = LogRecorder(most=8)
    for log.moment, output in [("start", b"ab"), (0, b"cdef"), (2, b"ghij"), (4, b"klm")]:
        log.write(output)
    assert log.passages() == [
        ("start", "ab"),
        (0, "cd"),
        (2, "\n[5 bytes left out]\nj"),
        (4, "klm"),
    ]


def test_a_flood_of_invalid_bytes_stays_within_the_cap():
    log = LogRecorder()
    for _ in range(100):
        log.write(b"\xff" * 65536)
    [(_, text)] = log.passages()
    assert text.count("?") == MAX_LOG_BYTES
    assert len(text.encode()) < MAX_LOG_BYTES + 50


def test_a_character_split_between_two_writes_is_whole_again():
    log = LogRecorder()
    for byte in "軍事".encode():
        log.write(bytes([byte]))
    assert log.passages() == [("start", "軍事")]


def test_as_text_a_log_names_each_decision_and_cannot_steer_a_terminal():
    assert as_text([("start", "hi\r\n"), (7, "\x1b[2J\0")]) == (
        "--- start ---\nhi\n--- move 7 ---\n\\x1b[2J\\x00\n"
    )


def test_a_log_is_read_back_from_its_text():
    log = [
        ("start", "hi\n"),
        (0, "two\nlines\n"),
        (12, "--- not a heading ---\n"),
        ("end", "bye\n"),
    ]
    assert from_text(as_text(log)) == log
    assert from_text("no heading\n") == [("start", "no heading\n")]
