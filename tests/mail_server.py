"""Just enough of an SMTP server, on loopback, to take a message from a real client."""

import base64
import email.policy
import socketserver
import ssl
import threading

from server.accounts import mail


class _Session(socketserver.BaseRequestHandler):
    def handle(self):
        self.request.settimeout(30)
        self.lines = self.request.makefile("rb")
        try:
            self.say("220 ready")
            while (line := self.lines.readline().decode().strip()) and line.upper() != "QUIT":
                verb, _, rest = line.partition(" ")
                self.obey(verb.upper(), rest)
            self.say("221 bye")
        except OSError:
            pass
        finally:
            self.lines.close()
            self.request.close()

    def say(self, words):
        self.request.sendall(f"{words}\r\n".encode())

    def obey(self, verb, rest):
        server = self.server
        if verb == "EHLO":
            self.say("250-hello\r\n250-STARTTLS\r\n250 AUTH PLAIN" if server.tls else "250 hello")
        elif verb == "STARTTLS":
            self.say("220 go on")
            self.lines.close()
            self.request = server.tls.wrap_socket(self.request, server_side=True)
            self.lines = self.request.makefile("rb")
        elif verb == "AUTH":
            is_right = base64.b64decode(rest.split()[1]).endswith(f"\0{server.password}".encode())
            self.say("235 welcome" if is_right else "535 no")
        elif verb == "DATA":
            self.say("354 go on")
            data = b"".join(iter(self.lines.readline, b".\r\n"))
            server.taken.append(email.message_from_bytes(data, policy=email.policy.default))
            self.say("250 taken")
        else:
            self.say("250 fine")


class MailServer(socketserver.TCPServer):
    """With a `certificate`, a PEM file that holds its key, it offers STARTTLS and a sign-in."""

    def __init__(self, certificate=None, password=""):
        super().__init__(("127.0.0.1", 0), _Session)
        self.taken, self.password, self.port, self.tls = [], password, self.server_address[1], None
        if certificate:
            self.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            self.tls.load_cert_chain(certificate)
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *error):
        self.shutdown()
        super().__exit__(*error)

    def messages(self):
        """Once this process has sent all that it means to."""
        mail.outbox.submit(int).result()
        return self.taken
