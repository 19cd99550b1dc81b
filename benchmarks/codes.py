"""The codes beside their peers, through the public API.

    python benchmarks/codes.py [JOB ...] [--sizes 1e3 1e7] [--corpus FOLDER]

Each figure is the best of repeated calls, and each round trip is checked. Models are built
beforehand, except for rows. A speed-up is over the fastest peer for that direction.
"""

import argparse
import os
import sys
import tempfile
import tracemalloc
import zlib
from pathlib import Path

import bitarray
import compintpy.elias
import constriction
import more_itertools
import numba
import numpy as np
import simple_ans
from timing import best_time, duration, print_table, run_process, timed

import mdlkit as mk

CORES = numba.config.NUMBA_NUM_THREADS
DISTRIBUTIONS = {
    "Zipf, 256": 1 / np.arange(1, 257),
    "uniform, 256": np.ones(256),
    "normal, 256": np.exp(-0.5 * ((np.arange(256) - 128) / 12) ** 2),
    "Zipf, 10,000": 1 / np.arange(1, 10_001),
    "binary, 0.05": np.array([0.95, 0.05]),
    "binary, 0.3": np.array([0.7, 0.3]),
}
INTEGERS = {
    "geometric, mean 10": lambda rng, n: rng.geometric(0.1, n),
    "Zipf, 1.5": lambda rng, n: rng.zipf(1.5, n),
    "uniform below 1e6": lambda rng, n: rng.integers(1, 10**6, n),
}
FORMULAS = [
    "2 floor(lg n) + 1",
    "ceil(2 lg n) + 1",
    "lg(n+1) + 1.01 lg lg(n+1) + 6",
    "3 lg(m + n)",
    "lg(n+1) + c lg lg(n+1) + 2",
]


def draw(weights, n):
    p = weights / weights.sum()
    return p, np.random.default_rng(0).choice(len(p), n, p=p).astype(np.int32)


def constriction_coders(x, model):
    """`model()` gives the arguments that follow the symbols, and those that decoding takes."""
    stream = constriction.stream

    def ans():
        coder = stream.stack.AnsCoder()
        coder.encode_reverse(x, *model()[0])
        return coder.get_compressed()

    def ranged():
        coder = stream.queue.RangeEncoder()
        coder.encode(x, *model()[0])
        return coder.get_compressed()

    return {
        "constriction ANS": (ans, lambda m: stream.stack.AnsCoder(m).decode(*model()[1])),
        "constriction range": (ranged, lambda m: stream.queue.RangeDecoder(m).decode(*model()[1])),
    }


def static(n):
    for name, weights in DISTRIBUTIONS.items():
        p, x = draw(weights, n)
        model = constriction.stream.model.Categorical(p, perfect=False)
        peers = constriction_coders(x, lambda model=model: ((model,), (model, n)))
        peers["simple_ans"] = (
            lambda x=x: simple_ans.ans_encode(x, precision=14),
            simple_ans.ans_decode,
        )
        code = mk.repeat(mk.categorical(p), n)
        yield name, x, lambda code=code: code, peers


def rows(n):
    n, rng = min(n, 10**6), np.random.default_rng(0)
    family = constriction.stream.model.Categorical(perfect=False)
    for name, alpha in {"10 classes, flat": 1.0, "10 classes, confident": 0.1}.items():
        P = rng.dirichlet(np.full(10, alpha), n)
        x = (P.cumsum(axis=1)[:, :-1] < rng.random((n, 1))).sum(axis=1).astype(np.int32)
        peers = constriction_coders(x, lambda P=P: ((family, P), (family, P)))
        yield name, x, lambda P=P: mk.categorical_rows(P), peers


def huffman(n):
    for name in ("Zipf, 256", "uniform, 256", "normal, 256"):
        p, x = draw(DISTRIBUTIONS[name], n)
        x, single = x.astype(np.uint8), mk.huffman(p)
        data, words = x.tobytes(), single.codewords
        tree = bitarray.decodetree(words)

        def by_bitarray(data=data, words=words):
            bits = bitarray.bitarray()
            bits.encode(words, data)
            return bits

        def by_zlib(data=data):
            deflater = zlib.compressobj(wbits=-15, memLevel=9, strategy=zlib.Z_HUFFMAN_ONLY)
            return deflater.compress(data) + deflater.flush()

        peers = {"bitarray": (by_bitarray, lambda bits, tree=tree: bytes(bits.decode(tree)))}
        if len(by_zlib()) < n:  # otherwise zlib copies the bytes, and codes nothing
            peers["zlib"] = by_zlib, lambda message: zlib.decompress(message, -15, n)
        code = mk.repeat(single, n)
        yield name, x, lambda code=code: code, peers


def elias(n):
    for kind in ("omega", "gamma", "delta"):
        peer = getattr(compintpy.elias, f"Elias{kind.title()}")()
        code = mk.repeat(getattr(mk, f"elias_{kind}")(), n)
        for name, make in INTEGERS.items():
            x = make(np.random.default_rng(0), n)
            coder = (
                lambda x=x, peer=peer: peer.compress(x),
                lambda message, peer=peer: peer.decompress(message, n),
            )
            yield f"{kind}; {name}", x, lambda code=code: code, {"compintpy": coder}


def measure(x, encode, decode, seconds):
    """The times to encode and to decode, or None if the values do not come back."""
    message = encode()
    received = decode(message)
    if not np.array_equal(np.frombuffer(received, "B") if type(received) is bytes else received, x):
        return None
    # Slow calls get several tries too: the first touch of fresh memory can take far longer.
    calls = encode, lambda: decode(message)
    return [min(best_time(f, seconds), *(timed(f)[0] for _ in range(3))) for f in calls]


def compare(name, x, code, peers, seconds):
    ours = []
    for os.environ["NUMBA_NUM_THREADS"] in ("1", str(CORES)):
        ours.append(measure(x, lambda: code().encode(x), lambda m: code().decode(m), seconds))
    theirs = {peer: times for peer in peers if (times := measure(x, *peers[peer], seconds))}
    cells = [name, f"{len(x):,}", f"{len(code().encode(x)) - code().codelength(x):,.0f}"]
    cells[-1] += f" of {code().codelength(x):,.0f}"
    for direction in (0, 1):
        if not theirs:
            cells += [duration(ours[1][direction]), "no peer round-trips"]
            continue
        time, peer = min((times[direction], peer) for peer, times in theirs.items())
        one, every = (f"{time / times[direction]:.1f}x" for times in ours)
        speedup = f"**{every}** ({one})" if len(x) >= 2**18 else f"**{every}**"
        cells += [duration(ours[1][direction]), f"{speedup} {peer}"]
    return cells


def ranks():
    rng = np.random.default_rng(0)
    for n, m in [(1000, 100), (10**4, 1000), (10**5, 10**4)]:
        x = tuple(sorted(rng.choice(n, m, replace=False).tolist()))
        yield (
            f"subset, {m:,} of {n:,}",
            x,
            lambda n=n, m=m: mk.subset(n, m),
            lambda x, n=n: more_itertools.combination_index(x, range(n)),
            lambda rank, n=n, m=m: more_itertools.nth_combination(range(n), m, rank),
        )
    for n in [1000, 10**4]:
        yield (
            f"permutation of {n:,}",
            tuple(rng.permutation(n).tolist()),
            lambda n=n: mk.permutation(n),
            lambda x, n=n: more_itertools.permutation_index(x, range(n)),
            lambda rank, n=n: more_itertools.nth_permutation(range(n), n, rank),
        )


def compare_ranks(name, x, code, rank, unrank, seconds):
    rank_time, number = timed(lambda: rank(x))
    assert code().rank(x) == number and code().unrank(number) == unrank(number) == x
    rank_time = rank_time if rank_time > 1 else best_time(lambda: rank(x), seconds)
    theirs = rank_time, best_time(lambda: unrank(number), seconds)
    ours = [best_time(f, seconds) for f in (lambda: code().rank(x), lambda: code().unrank(number))]
    return name, *(
        c for a, b in zip(ours, theirs, strict=True) for c in (duration(a), f"**{b / a:.1f}x**")
    )


def peak(function):
    tracemalloc.start()
    function()
    size = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return size


def alone(seconds):
    """Each kind of code on a million values: time, and peak memory over input plus output."""
    n, rng = 10**6, np.random.default_rng(0)
    p, x = draw(DISTRIBUTIONS["Zipf, 256"], n)
    x, bits = x.astype(np.int64), (rng.random(n) < 0.05).astype(np.int64)
    for name, code, values in [
        ("categorical", mk.repeat(mk.categorical(p), n), x),
        ("huffman", mk.repeat(mk.huffman(p), n), x),
        ("fibonacci", mk.repeat(mk.fibonacci(), n), x + 1),
        ("golomb(24)", mk.repeat(mk.golomb(24), n), x),
        ("signed(elias_gamma())", mk.repeat(mk.signed(mk.elias_gamma()), n), x - 9),
        ("real(0.01)", mk.repeat(mk.real(0.01), n), rng.normal(size=n)),
        ("kt, 256 symbols", mk.kt(n, 256), x),
        ("ctw, depth 8", mk.ctw(n, 8), bits),
        ("nml, binary, 100,000 values", mk.nml(n // 10), bits[: n // 10]),
        ("error_list, 100,000 values", mk.error_list(n // 10), bits[: n // 10]),
    ]:
        message = code.encode(values)
        calls = [(code.codelength, values), (code.encode, values), (code.decode, message)]
        times = [best_time(lambda f=f, a=a: f(a), seconds) for f, a in calls]
        memory = max(peak(lambda f=f, a=a: f(a)) for f, a in calls)
        yield name, *map(duration, times), f"{memory / (values.nbytes + message.nbytes):.1f}"


def storage(seconds):
    """What the checks of `dumps` and `loads` add."""
    p, x = draw(DISTRIBUTIONS["Zipf, 256"], 10**6)
    for name, code, value in [
        ("one integer", mk.elias_omega(), 12),
        ("a million symbols", mk.repeat(mk.categorical(p), len(x)), x),
    ]:
        calls = [(code.encode, value), (code.dumps, value)]
        calls += [(code.decode, code.encode(value)), (code.loads, code.dumps(value))]
        yield name, *(duration(best_time(lambda f=f, a=a: f(a), seconds)) for f, a in calls)


def kraft():
    """Each formula once, with sympy loaded but its caches cold."""
    mk.kraft_check("n")
    for formula in FORMULAS:
        yield f"`{formula}`", duration(timed(lambda formula=formula: mk.kraft_check(formula))[0])


def corpus(folder):
    for path in sorted(folder.iterdir()):
        x = np.frombuffer(data := path.read_bytes(), np.uint8)
        n, counts = len(x), np.bincount(x, minlength=256)
        sizes = [mk.repeat(mk.categorical(counts), n).codelength(x)]
        for code, values in [
            (mk.repeat(mk.categorical(counts), n), x),
            (mk.repeat(mk.huffman(counts), n), x),
            (mk.kt(n, 256), x),
            (mk.ctw(8 * n, 24), np.unpackbits(x)),
        ]:
            stored = mk.to_bytes(code.encode(values))
            assert np.array_equal(code.decode(mk.from_bytes(stored)), values)
            sizes.append(8 * len(stored))
        sizes[4:4] = [mk.nml(n, 256).codelength(x)]
        sizes.append(8 * len(zlib.compress(data, 9)))
        yield path.name, f"{n:,}", *(f"{size / n:.4f}" for size in sizes)


def start():
    """A new process, with an empty cache of compiled kernels and then with a full one."""
    trip = "c = m.repeat(m.{}, 1000); c.decode(c.encode([1] * 1000))".format
    for name, statement in {
        "one codeword": "m.elias_omega().encode(12)",
        "a codelength": "m.repeat(m.categorical([1, 2]), 1000).codelength([1] * 1000)",
        "a block of integers, both ways": trip("elias_omega()"),
        "an arithmetic block, both ways": trip("categorical([1, 2, 3])"),
    }.items():
        with tempfile.TemporaryDirectory() as cache:
            command = ["env", f"NUMBA_CACHE_DIR={cache}", sys.executable, "-c"]
            command.append(f"import mdlkit as m; {statement}")
            yield name, *(duration(run_process(command)[0]) for _ in range(2))


def main():
    beside_peers = {job.__name__: job for job in (static, rows, huffman, elias)}
    parser = argparse.ArgumentParser(description=__doc__)
    others = "ranks", "alone", "storage", "kraft", "start"
    parser.add_argument("jobs", nargs="*", default=[*beside_peers, *others])
    parser.add_argument("--sizes", nargs="+", type=float, default=[1e3, 1e7])
    parser.add_argument("--seconds", type=float, default=0.05, help="spent on each figure")
    parser.add_argument("--corpus", type=Path, help="a folder of files, for the job `corpus`")
    options = parser.parse_args()
    seconds = options.seconds
    for job in options.jobs:
        print(f"## {job}\n")
        if job in beside_peers:
            cases = (case for n in options.sizes for case in beside_peers[job](int(n)))
            header = "data", "values", "bits over ideal", "encode", "speed-up", "decode", "speed-up"
            print_table(header, (compare(*case, seconds) for case in cases))
        elif job == "ranks":
            header = "code", "rank", "speed-up", "unrank", "speed-up"
            print_table(header, (compare_ranks(*case, seconds) for case in ranks()))
        elif job == "alone":
            print_table(("code", "codelength", "encode", "decode", "memory"), alone(seconds))
        elif job == "storage":
            print_table(("value", "encode", "dumps", "decode", "loads"), storage(seconds))
        elif job == "kraft":
            print_table(("formula", "time"), kraft())
        elif job == "start":
            print_table(("first call", "cold", "cached"), start())
        elif job == "corpus" and options.corpus:
            codes = "entropy", "categorical", "huffman", "kt", "nml", "ctw", "zlib"
            print_table(("file", "bytes", *codes), corpus(options.corpus))
        else:
            parser.error(f"{job} is not a job, or lacks --corpus")


if __name__ == "__main__":
    main()
