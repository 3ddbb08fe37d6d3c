"""The equations of docs/reference/science-models.md without noise, over all pairs and in double precision.

Each model takes the scene `keys`, and places `x` and velocities `v` on three axes. It gives the new `v`.
"""
import numpy as np
from scene_runs import offsets


def size(rows):
    return np.linalg.norm(rows, axis=-1, keepdims=True)


def unit(rows):
    return rows / np.maximum(size(rows), 1e-300)


def dot(first, second):
    return np.sum(first * second, axis=-1, keepdims=True)


def cap(rows, most):
    return unit(rows) * np.minimum(size(rows), most)


def total(counted, terms):
    return np.sum(counted * terms, axis=1)


def box_of(keys):
    return np.array([keys["world"][side] for side in ("width", "height", "depth")])


def between(keys, origins, targets):
    return offsets(origins, targets, box_of(keys) if keys["world"]["edges"] == "wrap" else None)


def pairs(keys, x):
    """Offsets and distances. A boid is infinitely far from itself."""
    d = between(keys, x, x)
    r = size(d)
    np.fill_diagonal(r[..., 0], np.inf)
    return d, r


def neighbors(keys, x):
    _, r = pairs(keys, x)
    if keys.get("neighbors", {}).get("rule") == "nearest":
        return r.argsort(axis=1).argsort(axis=1) < keys["neighbors"]["k"]
    return r < keys["vision"]["radius"]


def in_cone(keys, h, d):
    angle = keys["vision"]["angle"]
    return (dot(h[:, None], unit(d)) >= np.cos(np.radians(angle / 2))) | (angle == 360)


def wind(keys):
    """W, of which these tests have one kind."""
    return np.array([sum(influence["weight"] for influence in keys.get("influences", [])), 0, 0])


def mean_heading(keys, x, v):
    near = neighbors(keys, x)
    return (unit(v) + total(near, unit(v))) / (1 + near.sum(axis=1))


def vicsek(keys, x, v):
    return keys["speed"]["max"] * unit(mean_heading(keys, x, v) + wind(keys))


def couzin(keys, x, v):
    h, (d, r) = unit(v), pairs(keys, x)
    first, second, third = keys["separation"]["radius"], keys["alignment"]["radius"], keys["vision"]["radius"]
    in_view = in_cone(keys, h, d)
    o = total(in_view & (first <= r) & (r < second), h)
    a = total(in_view & (second <= r) & (r < third), unit(d))
    desired = o + a if keys["couzin"]["sums"] == "plain" else unit(o) + unit(a)
    desired = np.where((r < first).any(axis=1), total(r < first, -unit(d)), desired)
    desired = unit(np.where(size(desired) == 0, h, desired) + wind(keys))
    turn = np.minimum(np.arctan2(size(np.cross(h, desired)), dot(h, desired)),
                      np.radians(keys["steering"]["max_turn"] * keys["dt"]))
    return keys["speed"]["max"] * (np.cos(turn) * h + np.sin(turn) * unit(desired - dot(desired, h) * h))


class Spin:
    def __init__(self):
        self.s = 0

    def __call__(self, keys, x, v):
        h, dt, own = unit(v), keys["dt"], keys["spin"]
        field = own["coupling"] * total(neighbors(keys, x), h) + wind(keys)
        s = self.s + dt * (np.cross(h, field) - own["friction"] / own["inertia"] * self.s)
        self.s = s - dot(s, h) * h
        return keys["speed"]["max"] * unit(h + dt / own["inertia"] * np.cross(self.s, h))


def braking_curve(curve, distance):
    z, a, p = np.maximum(0, distance - curve["offset"]), curve["braking"], curve["gain"]
    return np.where(z * p < a / p, z * p, np.sqrt(np.abs(2 * a * z - a**2 / p**2)))


def excess(difference, limit):
    return np.maximum(0, size(difference) - limit) * unit(difference)


def surfaces(keys, x):
    """Each wall and ball that a drone shuns, as distances and normals."""
    for axis in range(keys["dimensions"] if keys["world"]["edges"] == "turn" else 0):
        low, high = x[:, [axis]], box_of(keys)[axis] - x[:, [axis]]
        yield np.minimum(low, high), np.where(high < low, -1, 1) * np.eye(3)[axis]
    for ball in keys["obstacles"].get("list", []):
        centre = [ball["x"], ball["y"], ball["z"] if keys["dimensions"] == 3 else 0]
        away = between(keys, np.array([centre]), x)[0]
        gap = size(away) - ball["radius"]
        yield np.where(gap < keys["vision"]["radius"], gap, 1e30), unit(away)


class Drone:
    """`deaf` names the pairs whose messages are lost."""

    def __init__(self, deaf=False):
        self.step, self.sent, self.desired, self.deaf = 0, [], None, deaf

    def renew(self, keys, x, v):
        own, speed = keys["drone"], keys["speed"]["max"]
        repulsion, friction, wall = own["repulsion"], own["friction"], own["wall"]
        self.sent.append((x, v))
        told_x, told_v = self.sent[max(0, len(self.sent) - 1 - round(own["delay"] / own["renewal"]))]
        heard = neighbors(keys, x) & np.logical_not(self.deaf)
        d = between(keys, x, told_x)
        push = np.clip(repulsion["gain"] * (repulsion["radius"] - size(d)), 0, repulsion["max_speed"])
        safe = np.maximum(friction["slack"], braking_curve(friction, size(d)))
        slip = excess(told_v[None] - v[:, None], safe)
        desired = speed * unit(v) + wind(keys) + total(heard, friction["weight"] * slip - push * unit(d))
        for gap, normal in surfaces(keys, x):
            desired += excess(wall["speed"] * normal - v, braking_curve(wall, gap))
        self.desired = speed * unit(desired)

    def __call__(self, keys, x, v):
        own = keys["drone"]
        if self.step % round(own["renewal"] / keys["dt"]) == 0:
            self.renew(keys, x, v)
        self.step += 1
        return v + keys["dt"] * cap((self.desired - v) / own["response"], own["acceleration"])


def strombom(keys, x, v):
    h, (d, r) = unit(v), pairs(keys, x)
    centre = total(in_cone(keys, h, d) & (r < keys["vision"]["radius"]), d)
    return keys["speed"]["max"] * unit(h + keys["cohesion"]["weight"] * unit(centre) + wind(keys))


def across(vector, h):
    return vector - dot(vector, h) * h


def cos_twice(cosine):
    return np.cos(2 * np.arccos(np.clip(cosine, -1, 1)))


def kick_heading(keys, x, v):
    h, (d, r), own = unit(v), pairs(keys, x), keys["burst"]
    seen, r, mine = neighbors(keys, x) & in_cone(keys, h, d), np.minimum(r, 1e9), h[:, None]
    cos_psi, cos_phi = dot(mine, unit(d)), dot(mine, h[None])
    attraction = (r / own["comfort"] - 1) / (1 + (r / own["attraction_range"])**2) * (1 - 0.33 * cos_psi)
    alignment = (np.exp(-(r / own["alignment_range"])**2) * (1 + 0.3 * cos_twice(cos_phi))
                 * (1 + 0.6 * cos_psi - 0.32 * cos_twice(cos_psi)))
    turns = seen * (own["attraction"] * attraction * across(unit(d), mine)
                    + own["alignment"] * alignment * across(h[None], mine))
    turn = total((-size(turns)).argsort(axis=1).argsort(axis=1) < own["influential"], turns)
    for gap, normal in surfaces(keys, x):
        turn += (own["wall"] * np.exp(-(gap / own["wall_range"])**2) * (1 + 0.7 * cos_twice(dot(h, normal)))
                 * across(normal, h))
    turn += cap(across(wind(keys), h), np.pi / 2)
    return np.cos(size(turn)) * h + np.sin(size(turn)) * unit(turn)


def burst_coast(keys, x, v, kicks):
    """For kicks of one speed. When a fish kicks is random, so `kicks` says which do."""
    drag = np.exp(-keys["dt"] / keys["burst"]["decay"])
    return np.where(kicks, keys["speed"]["max"] * np.sqrt(drag) * kick_heading(keys, x, v), drag * v)
