"""Downloads that resume and can be cached, and phones that stall without holding up the others."""

import json
import socket
import time
from contextlib import ExitStack, closing

import pytest

from mobile_app.device.background import finish
from mobile_app.device.transport import Unreachable
from notions.course.release import UnusableRelease, digest_of
from server.run.demo.server_process import HOST
from tests.blocking import sync
from tests.faults.relay import PART, Exchange, Relay, Trap, read_message
from tests.mobile_app.playing import take_quiz

DIGITS = b"0123456789"
ANSWERS = "SELECT count(*) FROM traces_record WHERE kind = 'answer'"


def stock(school, data):
    (school.home / "files" / "sums" / digest_of(data)).write_bytes(data)
    return digest_of(data)


def test_a_part_is_served_by_range_and_not_again_to_a_cache(school, phone):
    token, digest = phone().profile.account.token, stock(school, DIGITS)
    for headers, *expected in [
        ({}, 200, DIGITS, None),
        ({"Range": "bytes=4-"}, 206, b"456789", "bytes 4-9/10"),
        ({"Range": "bytes=2-3", "If-Range": f'"{digest}"'}, 206, b"23", "bytes 2-3/10"),
        ({"Range": "bytes=8-99"}, 206, b"89", "bytes 8-9/10"),
        ({"Range": "bytes=10-"}, 416, b"", "bytes */10"),
        ({"Range": "bytes=4-", "If-Range": '"another"'}, 200, DIGITS, None),
        ({"Range": "pages=1-2"}, 200, DIGITS, None),
        ({"If-None-Match": f'"{digest}"'}, 304, b"", None),
        ({"If-None-Match": '"another"'}, 200, DIGITS, None),
    ]:
        with closing(school.server.connect()) as connection:
            path = f"/api/courses/sums/parts/{digest}"
            connection.request("GET", path, None, headers | {"Authorization": f"Bearer {token}"})
            reply = connection.getresponse()
            assert [reply.status, reply.read(), reply.headers["Content-Range"]] == expected
            if reply.status < 400:
                assert (reply.headers["ETag"], "immutable" in reply.headers["Cache-Control"]) == (f'"{digest}"', True)


def test_a_cut_part_goes_on_from_its_last_byte_whatever_answers_in_between(school, phone, tmp_path):
    profile, data, requests = phone().profile, bytes(range(250)) * 4000, []
    digest = stock(school, data)
    partial = tmp_path / "phone" / "parts" / f"{digest}.partial"

    def fetch(spoil, chance=0.0):
        relay.arm(Trap("", PART, lambda exchange: requests.append(exchange.request) or spoil(exchange), chance))
        with profile.client() as client, profile.shelf.receiving(digest) as file:
            finish(client.part("sums", digest, file.tell(), file.write))

    def ignore_range(exchange):
        return relay.forward(exchange.request.replace(b"Range:", b"X-Range:"))

    with closing(Relay(school.server.port, lambda _: None)) as relay:
        profile.change_account(address=relay.address)
        for spoil, chance, held in [
            (Exchange.cut_reply, 0.5, 500_000),
            (Exchange.portal, 0.0, 500_000),
            (Exchange.cut_reply, 0.5, 750_000),
        ]:
            with pytest.raises(Unreachable):
                fetch(spoil, chance)
            assert (partial.read_bytes() == data[:held], profile.shelf.has(digest)) == (True, False)
        assert b"Range: bytes=500000-" in requests[-1]
        fetch(ignore_range)
        assert (profile.shelf.read(digest) == data, partial.exists()) == (True, False)

        partial.with_suffix("").rename(partial)  # killed just before the part was put in place
        fetch(lambda exchange: relay.forward(exchange.request))
        assert profile.shelf.read(digest) == data

        partial.write_bytes(b"rot")
        with pytest.raises(UnusableRelease, match="damaged"):
            fetch(ignore_range)
        assert not partial.exists()


def test_phones_that_stall_in_mid_upload_or_mid_download_hold_up_no_other(school, phone):
    study, digest = phone(), stock(school, bytes(8_000_000))
    head = f" HTTP/1.1\r\nHost: school\r\nAuthorization: Bearer {study.profile.account.token}\r\n"
    body = json.dumps({"clock": time.time()})
    take_quiz(study)
    with ExitStack() as stack:

        def send(request):
            connection = stack.enter_context(socket.socket())
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
            connection.settimeout(30)
            connection.connect((HOST, school.server.port))
            connection.sendall(request.encode())
            return connection

        uploads = [send(f"POST /api/sync{head}Content-Length: {len(body)}\r\n\r\n{body[:5]}") for _ in range(10)]
        for _ in range(20):  # more than the server has threads
            assert send(f"GET /api/courses/sums/parts/{digest}{head}\r\n").recv(12) == b"HTTP/1.1 200"
        sync(study.profile)
        assert school.query(ANSWERS) == [(5,)]

        uploads[0].sendall(body[5:].encode())
        assert read_message(uploads[0]).startswith(b"HTTP/1.1 200")
