import json
import pickle

import numpy as np
import pytest


@pytest.fixture
def check_result():
    """A result's bits are those of a message that decodes, and it shows in every form."""

    def check(result):
        code, message = result.code, result.message
        assert code.codelength(message) == pytest.approx(result.bits)
        bits = code.encode(message)
        assert -1e-6 < len(bits) - result.bits < 4 + len(result.to_frame()) * 4
        received = code.decode(bits)
        assert received[0] == message[0]
        np.testing.assert_array_equal(received.values, message.values)
        assert json.loads(json.dumps(result.to_dict(), allow_nan=False))["bits"] == result.bits
        assert str(pickle.loads(pickle.dumps(result))) == str(result)
        return result

    return check
