import re

import grpc

_CODES = {code.value[0]: code for code in grpc.StatusCode}


class Error(Exception):
    """A call or a job failed. The protos list the codes of each call."""

    def __init__(self, code: grpc.StatusCode, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return f"{self.message} ({self.code.name})"


class InputError(Error, ValueError):
    """A document or an option was refused."""


def with_keywords(message: str) -> str:
    """Spells the command's flags as Python's keywords: --time-column as time_column. Quoted text is the user's."""
    quoted_or_flag = r'"(?:[^"\\]|\\.)*"|(?<![\w-])--([a-z][a-z-]+)'
    return re.sub(quoted_or_flag, lambda match: match[1].replace("-", "_") if match[1] else match[0], message)


def error_of(number: int, message: str) -> Error:
    """The exception for a status, by the number of its code. The native module raises these too."""
    code = _CODES[number]
    return (InputError if code == grpc.StatusCode.INVALID_ARGUMENT else Error)(code, with_keywords(message))
