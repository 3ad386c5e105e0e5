"""The plugin's side of the protocol."""

import os
import sys
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import grpc
import numpy as np

from . import model_pb2 as pb
from .model import Array, Dataset, Model, Source

_PROTOCOL_VERSION = 1
_EXIT_GRACE = 2.0  # seconds
_MAX_MESSAGE = 500  # characters of an error, which travels in a header of limited size

_ABILITIES = {
    "ABILITY_VARIANCE": ["variance"],
    "ABILITY_RESIDUALS": ["residuals"],
    "ABILITY_SAMPLE": ["sample"],
    "ABILITY_PULL": ["pull"],
    "ABILITY_TRANSFER": ["set_sources"],
    "ABILITY_WARM_START": ["state", "warm_start"],
}


def serve(new_model: Callable[[], Model]) -> None:
    """Serve the models that new_model returns, until the host finishes or dies.

    Each fit gets a new model. All calls are made on one thread.
    """
    if os.environ.get("PARETOGEN_PLUGIN") != "model":
        sys.exit(
            "This program is a plugin, which paretogen starts: name it under plugins "
            "in a study, or try it with `paretogen plugin check COMMAND`."
        )
    if os.name == "nt":
        sys.exit("Python plugins need Unix sockets; on Windows, use WSL.")
    if not callable(new_model):
        raise TypeError("serve needs a class or a function: serve(lambda: MyModel())")

    server = grpc.server(
        ThreadPoolExecutor(max_workers=1),
        handlers=[_Service(new_model).handler()],
        options=[("grpc.max_receive_message_length", -1)],
    )
    socket = os.path.join(os.environ["PLUGIN_UNIX_SOCKET_DIR"], "model")
    server.add_insecure_port(f"unix:{socket}")
    server.start()
    # The descriptors are used directly, in case the program has replaced sys.stdout.
    os.write(1, os.fsencode(f"1|{_PROTOCOL_VERSION}|unix|{socket}|grpc\n"))
    while os.read(0, 4096):
        pass  # The host holds the other end, which closes however the host ends.

    # A model that is still at work would keep the interpreter from exiting.
    deadline = threading.Timer(_EXIT_GRACE, os._exit, [1])
    deadline.daemon = True
    deadline.start()
    server.stop(None)


def _decode(table: pb.Table) -> Array:
    values = np.frombuffer(bytearray().join(table.rows), dtype="<f8")
    rows: Array = values.reshape(len(table.rows), -1)
    return rows


def _encode(rows: Array | None) -> pb.Table:
    if rows is None:
        raise TypeError("the method returned None instead of an array")
    if hasattr(rows, "__array__"):
        rows = np.asarray(rows)  # a data frame would yield its column names
    return pb.Table(rows=[np.asarray(row, dtype="<f8").tobytes() for row in rows])


class _Service:
    """Holds the fitted models, by slot."""

    def __init__(self, new_model: Callable[[], Model]) -> None:
        self._new_model = new_model
        self._slots: dict[int, Any] = {}
        self._traced: set[type[Exception]] = set()

    def handler(self) -> Any:
        queries: dict[str, Callable[[Any, pb.Query], object]] = {
            "Predict": lambda m, q: _encode(m.predict(_decode(q.table))),
            "Variance": lambda m, q: _encode(m.variance(_decode(q.table))),
            "Residuals": lambda m, q: _encode(m.residuals()),
            "Sample": lambda m, q: _encode(m.sample(_decode(q.table), q.seed)),
            "Pull": lambda m, q: _encode(m.pull(_decode(q.table))),
            "State": lambda m, q: pb.WarmState(data=m.state()),
        }
        methods = {name: self._query(answer) for name, answer in queries.items()}
        methods["Describe"] = self._method(pb.Empty, self._describe)
        methods["Fit"] = self._method(pb.Training, self._fit)
        return grpc.method_handlers_generic_handler(
            "paretogen.plugin.v1.Model", methods
        )

    def _query(self, answer: Callable[[Any, pb.Query], object]) -> Any:
        return self._method(pb.Query, lambda q: answer(self._slots[q.slot], q))

    def _method(self, request_type: Any, answer: Callable[[Any], object]) -> Any:
        def handle(request: object, context: Any) -> object:
            try:
                return answer(request)
            except SystemExit:
                traceback.print_exc()
                os._exit(1)  # on this thread it would only leave the host waiting
            except Exception as error:  # noqa: BLE001 (the host reports it)
                if type(error) not in self._traced:
                    self._traced.add(type(error))
                    traceback.print_exc()
                message = f"{type(error).__name__}: {error}"[:_MAX_MESSAGE]
                return context.abort(grpc.StatusCode.UNKNOWN, message)

        return grpc.unary_unary_rpc_method_handler(
            handle,
            request_deserializer=request_type.FromString,
            response_serializer=lambda reply: reply.SerializeToString(),
        )

    def _describe(self, _: pb.Empty) -> pb.Description:
        model = self._new_model()

        def has(methods: list[str]) -> bool:
            return all(callable(getattr(model, name, None)) for name in methods)

        if not has(["fit", "predict"]):
            raise TypeError(f"{type(model).__name__} needs the methods fit and predict")
        if hasattr(model, "get_params"):
            raise TypeError(f"wrap the estimator: Regressor({type(model).__name__}())")
        held = [ability for ability, methods in _ABILITIES.items() if has(methods)]
        return pb.Description(abilities=held)

    def _fit(self, training: pb.Training) -> pb.Empty:
        self._slots.pop(training.slot, None)
        model: Any = self._new_model()
        if training.sources:
            model.set_sources(
                [
                    Source(s.name, _decode(s.w), _decode(s.x), list(s.columns))
                    for s in training.sources
                ]
            )
        if training.HasField("warm_start"):
            model.warm_start(training.warm_start.data)
        w, x = _decode(training.w), _decode(training.x)
        model.fit(Dataset(w, x, training.seed, training.quick, training.noise, training.refined))
        self._slots[training.slot] = model
        return pb.Empty()
