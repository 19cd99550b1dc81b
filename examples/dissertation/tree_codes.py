"""Whether ACR's verdicts survive a change in the code for trees (6.3)."""

from problems import command_line, load, print_table, tally

from mdlkit import acr

parser = command_line(__doc__)
parser.add_argument("--seeds", type=int, default=1, help="how many seeds to try, from 0")
args = parser.parse_args()

rows, kept, reversed_ = [], 0, 0
for problem in load(args.only, args.digits):
    verdicts = {"enumerative": [], "additive": []}
    for seed in range(args.seeds):
        train = problem.without(problem.held_out(seed))
        for code, found in verdicts.items():
            learner = problem.learner(code=code)
            found.append(acr(*train, learner, as_published=True, rng=seed, **problem.sizes).best)
    for before, after in zip(*verdicts.values(), strict=True):
        kept += before == after
        reversed_ += before != after and None not in (before, after)
    rows.append({"problem": problem.name} | {code: tally(v) for code, v in verdicts.items()})

print_table(rows)
print(f"Of {len(rows) * args.seeds} verdicts, {kept} survive and {reversed_} are reversed.")
