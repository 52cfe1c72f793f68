"""A user without a browser: speaks Streamlit's protocol, so that a hundred fit on one machine."""

import asyncio
import time
import uuid
from http.client import HTTPConnection
from urllib.parse import urlencode

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import connect


class Client:
    def __init__(self, server, **query):
        self.port, self.query = server.port, urlencode(query)
        self.page, self.widgets, self.faults, self.charts = "", {}, 0, 0

    async def __aenter__(self):
        address = f"ws://127.0.0.1:{self.port}/_stcore/stream"
        self.socket = await connect(
            address, max_size=None, proxy=None, open_timeout=120, ping_interval=None
        )
        return self

    async def __aexit__(self, *_):
        await self.socket.close()

    async def rerun(self, *states, page=None):
        """Seconds until the page has been sent whole."""
        self.page = self.page if page is None else page
        message = BackMsg()
        message.rerun_script.query_string, message.rerun_script.page_name = self.query, self.page
        message.rerun_script.widget_states.widgets.extend(states)
        started = time.perf_counter()
        await self.socket.send(message.SerializeToString())
        while True:
            answer = ForwardMsg.FromString(await self.socket.recv())
            if answer.HasField("new_session"):
                self.session, self.charts = answer.new_session.initialize.session_id, 0
            elif (
                answer.HasField("script_finished")
                and answer.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN
            ):
                return time.perf_counter() - started
            elif kind := answer.delta.new_element.WhichOneof("type"):
                element = getattr(answer.delta.new_element, kind)
                self.faults += kind == "exception" or (
                    kind == "alert" and element.format == element.ERROR
                )
                self.charts += kind == "bidi_component"
                if identity := getattr(element, "id", ""):
                    self.widgets[identity.split("-", 2)[2]] = identity

    async def choose(self, key, option):
        return await self.rerun(WidgetState(id=self.widgets[key], string_value=option))

    async def press(self, key):
        return await self.rerun(WidgetState(id=self.widgets[key], trigger_value=True))

    async def upload(self, data):
        state, file = WidgetState(id=self.widgets["upload-0"]), uuid.uuid4().hex
        await asyncio.to_thread(self._put, file, data)
        state.file_uploader_state_value.uploaded_file_info.add(
            name="t.csv", size=len(data), file_id=file
        )
        return await self.rerun(state)

    def _put(self, file, data):
        connection = HTTPConnection("127.0.0.1", self.port)
        connection.request("GET", "/_stcore/health")
        (health := connection.getresponse()).read()
        cookie = health.getheader("set-cookie").split(";")[0]
        headers = {
            "Cookie": cookie,
            "X-Xsrftoken": cookie.split("=")[1].strip('"'),
            "Content-Type": f"multipart/form-data; boundary={file}",
        }
        head = f'--{file}\r\nContent-Disposition: form-data; name="f"; filename="t.csv"\r\n\r\n'
        connection.request(
            "PUT",
            f"/_stcore/upload_file/{self.session}/{file}",
            head.encode() + data + f"\r\n--{file}--\r\n".encode(),
            headers,
        )
        assert connection.getresponse().status == 204
        connection.close()
