"""Changes of representation whose kind is known from the way that they are built.

Each comes with a name, its kind, the two representations, and the labels before any noise.
"""

import numpy as np
import pandas as pd


def with_noise(y, noise, random):
    """Labels of which a share is changed to another class."""
    classes, y = np.unique(y, return_inverse=True)
    shift = random.integers(1, len(classes), len(y)) * (random.random(len(y)) < noise)
    return (y + shift) % len(classes)


def rotation(width, random):
    """A rotation that takes the first two axes well away from every axis."""
    while True:
        turn = np.linalg.qr(random.normal(size=(width, width)))[0]
        if np.abs(turn[:2]).max() < 0.85:
            return turn


def people(rows, random):
    """Skewed amounts, categories and holes."""
    return pd.DataFrame(
        {
            "income": random.lognormal(10, 1, rows),
            "debt": random.lognormal(9, 1, rows),
            "age": random.integers(18, 80, rows),
            "region": random.choice(["north", "east", "south", "west"], rows),
            "tenure": np.where(random.random(rows) < 0.1, np.nan, random.exponential(5, rows)),
        }
    )


def first(rows, random):
    """The changes with which the rule was worked out."""
    Z, noise = random.normal(size=(rows, 12)), random.normal(size=(rows, 20))
    X, B, P = Z[:, :3], random.integers(0, 2, (rows, 30)), people(rows, random)
    box, slope = (X[:, 0] > -0.5) & (X[:, 1] < 0.6), X.sum(axis=1) > 0
    radius, angle = np.hypot(X[:, 0], X[:, 1]), np.arctan2(X[:, 1], X[:, 0])
    turned, ratio = X @ rotation(3, random), P.debt / P.income
    risky = (ratio > 0.37) ^ (P.region == "east")
    young = (P.age < 55) & (P.region != "west")
    junk = pd.DataFrame(noise[:, :6], columns=[*"abcdef"]).assign(g=random.choice([*"xyz"], rows))

    kind = "dimensionality"
    yield "20 noise columns dropped, a box", kind, np.c_[X, noise], X, box
    yield "20 noise columns dropped, a slope", kind, np.c_[X, noise], X, slope
    yield "5 noise columns dropped", kind, np.c_[X, noise[:, :5]], X, box
    yield "12 rotated columns to a plane", kind, Z @ rotation(12, random), Z[:, :2], box
    yield "30 bits to their count", kind, B, B.sum(axis=1)[:, None], B.sum(axis=1) > 15
    yield "two amounts to their ratio", kind, P[["debt", "income"]], ratio.to_frame(), ratio > 0.37
    yield "mixed junk dropped", kind, P.join(junk), P, young
    yield "irrelevant bits dropped", kind, B, B[:, :3], np.where(B[:, 0], B[:, 1], B[:, 2])

    kind = "randomness"
    yield "a rotation undone", kind, turned, X, box
    yield "polar coordinates", kind, X, np.c_[radius, angle, X[:, 2]], radius < 1.2
    yield "a ratio added", kind, P, P.assign(ratio=ratio), risky
    yield "a sum added", kind, X, np.c_[X, X.sum(axis=1)], slope
    parity = B[:, :5].sum(axis=1) % 2
    yield "a parity added", kind, B[:, :12], np.c_[B[:, :12], parity], parity

    kind = "lossy"
    yield "a needed column dropped", kind, X, X[:, 1:], box
    yield "signs only", kind, X, np.sign(X), slope
    yield "a needed category dropped", kind, P, P.drop(columns="region"), young
    yield "ages to two bands", kind, P, P.assign(age=P.age > 65), P.age > 40
    yield "bits to a count that hides them", kind, B, B.sum(axis=1)[:, None], B[:, 0] & B[:, 1]

    kind = "worse"
    yield "a rotation", kind, X, turned, box
    yield "20 noise columns added", kind, X, np.c_[X, noise], box
    yield "a ratio dropped", kind, P.assign(ratio=ratio), P, risky
    product = Z[:, 0] * Z[:, 1]
    yield "a product dropped", kind, np.c_[Z, product], Z, product > 0.2

    logged = P.assign(income=np.log(P.income), debt=np.log(P.debt))
    yield "logarithms", "none", P, logged, risky
    yield "columns reversed", "none", P, P.iloc[:, ::-1], young
    yield "two noisy copies", "undecided", X + noise[:, :3] / 2, X + noise[:, 3:6] / 2, slope


def later(rows, random):
    """The changes that were written once the rule was fixed."""
    U, Z = random.uniform(-1, 1, (rows, 8)), random.normal(size=(rows, 10))
    P, dice = people(rows, random), random.integers(1, 7, (rows, 6))
    shop = pd.DataFrame({"town": random.integers(60, size=rows), "price": np.exp(Z[:, 0])})
    county, cheap = shop.town % 4, shop.price < 1.3
    towns, counties = shop.astype({"town": str}), shop.assign(town=county.map("county {}".format))
    sold, three = cheap & (county > 0), np.digitize(U[:, 0] + U[:, 1] / 2, [-0.4, 0.4])
    start, length = random.uniform(0, 365, rows), random.exponential(10, rows)
    mass, height = random.normal(75, 12, rows), random.normal(1.72, 0.1, rows)
    index, distance = mass / height**2, np.hypot(*(U[:, :2] - U[:, 2:4]).T)
    sensors = Z[:, :1] + random.normal(size=(rows, 12))
    mean, spell = sensors.mean(axis=1), np.c_[start, length]
    number = random.integers(256, size=(rows, 1))
    digits = number >> np.arange(8) & 1

    kind = "dimensionality"
    yield "two points to their distance", kind, U[:, :4], distance[:, None], distance < 1
    yield "twelve sensors to their mean", kind, sensors, mean[:, None], mean > 0.3
    yield "towns to counties", kind, towns, counties, sold
    yield "six dice to their maximum", kind, dice, dice.max(axis=1)[:, None], dice.max(axis=1) == 6
    yield "unused columns dropped, three classes", kind, U, U[:, :2], three

    kind = "randomness"
    yield "an end date to a length", kind, np.c_[start, start + length], spell, length > 8
    yield "mass to body mass index", kind, np.c_[mass, height], np.c_[index, height], index > 25
    yield "a distance added", kind, U, np.c_[U, distance], distance < 1
    yield "a needed column restored", kind, P.drop(columns="age"), P, P.age > 45

    kind = "lossy"
    yield "the wrong half of the columns kept", kind, U, U[:, 4:], three
    yield "signs dropped", kind, Z[:, :3], np.abs(Z[:, :3]), Z[:, 0] > 0.3

    kind = "worse"
    yield "running sums", kind, Z, Z.cumsum(axis=1), (Z[:, 6] > -0.4) & (Z[:, 8] > -0.4)
    yield "a number to its binary digits", kind, number, digits, (number[:, 0] - 43) % 256 < 130
    junk = pd.DataFrame(random.choice([*"abcdefgh"], (rows, 10))).add_prefix("code ")
    yield "ten noise categories added", kind, counties, counties.join(junk), sold

    renamed = P.assign(region=P.region.str.upper(), age=2026 - P.age, debt=P.debt * 1.1)
    yield "other units and names", "none", P, renamed, P.age > 45
