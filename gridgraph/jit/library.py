"""Python's built-ins, written in the Python that can be compiled. They are inlined like a rule's own helpers.

The operands decide the types of the results, so annotations here would say nothing.
"""

# mypy: ignore-errors
# ruff: noqa: SIM110, C416

# Containers. `(a,) == (b,)` compares as a container does, and so fails on NaN, where identity would matter.


def each_item(sequence, length):
    index = 0
    while index < length:
        yield sequence[index]
        index += 1


def each_present(pairs):
    for item, is_present in pairs:
        if is_present:
            yield item


def each_in_range(start, stop, step):
    if step == 0:
        raise ValueError
    while start < stop if step > 0 else start > stop:
        yield start
        start += step


def is_in_range(item, start, stop, step):
    if step == 0:
        raise ValueError
    return bool((start <= item < stop if step > 0 else stop < item <= start) and (item - start) % step == 0)


def range_length(start, stop, step):
    return max(0, -((start - stop) // step))


def range_item(start, stop, step, place):
    size = range_length(start, stop, step)
    if not -size <= place < size:
        raise IndexError
    return start + step * (int(place) % size)


def place_among(keys, wanted):
    """Binary search. It gives -1 if the key is not there."""
    low, high = 0, len(keys)
    while low < high:
        middle = (low + high) >> 1
        if keys[middle] < wanted:
            low = middle + 1
        else:
            high = middle
    return low if low < len(keys) and keys[low] == wanted else -1


def is_among(keys, wanted):
    return place_among(keys, wanted) >= 0


def value_among(keys, values, wanted):
    place = place_among(keys, wanted)
    if place < 0:
        raise KeyError
    return values[place]


def contains(container, wanted):
    for item in container:
        if (item,) == (wanted,):
            return True
    return False


def index(sequence, wanted):
    for place, item in enumerate(sequence):
        if (item,) == (wanted,):
            return place
    raise ValueError


def count(sequence, wanted):
    return sum((item,) == (wanted,) for item in sequence)


def item_of(iterable, place):
    return tuple(iterable)[place]


def length(iterable):
    return sum(1 for _ in iterable)


def has_items(iterable):
    for _ in iterable:
        return True
    return False


def unpacked(iterable, size):
    items = tuple(iterable)
    if len(items) != size:
        raise ValueError
    return items


def value_of(mapping, wanted):
    for key, value in mapping.items():
        if (key,) == (wanted,):
            return value
    raise KeyError


def get(mapping, key, default=None):
    return dict(mapping)[key] if key in mapping else default


def extend(items, more):
    for item in more:
        items.append(item)


def extended(items, *others):
    for more in others:
        items.extend(more)
    return items


def compare(left, right, op):
    """Tuples of one length are ordered by the first items that differ."""
    for one, other in zip(left, right):  # noqa: B905
        if (one,) != (other,):
            return op(one, other)
    return op(len(left), len(right))


def is_false(value):
    return False if value else True  # noqa: SIM211


# Built-in functions.


def tuple_(iterable=()):
    items = ()
    for item in iterable:
        items += (item,)
    return items


def list_(iterable=()):
    return [item for item in iterable]


def sorted_(iterable, key=None, reverse=False):
    """An insertion sort, which is stable, as Python's is."""
    items = ()
    for item in iterable:
        rank = item if key is None else key(item)
        if (rank,) != (rank,):  # It fails on NaN, with which the order would depend on the algorithm.
            raise ValueError
        merged, held = (), (rank, item)
        is_placed = False
        for other in items:
            if is_placed or (other[0] < rank if reverse else rank < other[0]):
                merged, held, is_placed = (*merged, held), other, True
            else:
                merged += (other,)
        items = (*merged, held)
    return [item for _, item in items]


def reversed_(sequence):
    """The length is taken at once, since a list may grow before the first item is asked for."""
    return (sequence[place] for place in range(len(sequence) - 1, -1, -1))


def enumerate_(iterable, start=0):
    start = int(start | 0)  # `|` refuses a float, as enumerate does.
    for item in iterable:
        yield start, item
        start += 1


def zip_(*iterables, strict=False):
    iterators = [iter(iterable) for iterable in iterables]
    while iterators:
        row = ()
        for iterator in iterators:
            for item in iterator:
                row += (item,)
                break
            else:
                if strict and (row or any(has_items(other) for other in iterators)):
                    raise ValueError
                return
        yield row


def map_(function, *iterables):
    for row in zip(*iterables):  # noqa: B905
        yield function(*row)


def next_(iterator, *default):
    for item in iterator:
        return item
    return default[0]


def any_(iterable):
    for item in iterable:
        if item:
            return True
    return False


def all_(iterable):
    for item in iterable:
        if not item:
            return False
    return True


def sum_(iterable, start=0):
    for item in iterable:
        start = start + summand(item)
    return start


def summand(item):
    """Stands for a check that `calls.py` makes."""


def no_default():
    """Stands for a missing argument, since None is a usual default."""


def max_(*items, key=None, default=no_default):
    return extreme(items, key, default, True)


def min_(*items, key=None, default=no_default):
    return extreme(items, key, default, False)


def extreme(items, key, default, is_max):
    """Of equal items, the first is kept."""
    best = None
    for item in items[0] if len(items) == 1 else items:
        rank = item if key is None else key(item)
        if best is None or (rank > best[0] if is_max else rank < best[0]):
            best = rank, item
    if best is not None:
        return best[1]
    if default is no_default:
        raise ValueError
    return default


def divmod_(left, right):
    return left // right, left % right


def pow_(base, exponent):
    return base**exponent


def gcd(left, right):
    left, right = abs(int(left | 0)), abs(int(right | 0))
    while right:
        left, right = right, left % right
    return left


def isnan(number):
    return bool(number + 0.0 != number + 0.0)


def isinf(number):
    return bool(abs(number) == 1e999)


def isfinite(number):
    return bool(-1e999 < number < 1e999)
