"""A discrete-event simulation of couriers on a grid: classes, generators, heaps and floats."""

import heapq
import json
import math
import sys
from collections.abc import Iterator

Cell = tuple[int, int]

with open(sys.argv[1]) as file:
    job = json.load(file)
WIDTH = 18


def draw_number(limit: int) -> int:
    job["seed"] = job["seed"] * 48271 % 2147483647
    return int(job["seed"] % limit)


class Grid:
    def __init__(self) -> None:
        self.costs = {(x, y): 1 + draw_number(9) for x in range(WIDTH) for y in range(WIDTH)}

    def list_neighbours(self, cell: Cell) -> Iterator[Cell]:
        x, y = cell
        for neighbour in (x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1):
            if neighbour in self.costs:
                yield neighbour

    def find_distance(self, start: Cell, goal: Cell) -> int:
        distances, queue = {start: 0}, [(0.0, start)]
        while (cell := heapq.heappop(queue)[1]) != goal:
            for neighbour in self.list_neighbours(cell):
                distance = distances[cell] + self.costs[neighbour]
                if distance < distances.get(neighbour, math.inf):
                    distances[neighbour] = distance
                    heapq.heappush(queue, (distance + math.dist(neighbour, goal), neighbour))
        return distances[goal]


class Courier:
    speed = 1.0

    def __init__(self, grid: Grid) -> None:
        self.grid, self.position, self.total_distance = grid, (0, 0), 0

    def compute_duration(self, distance: int) -> float:
        return distance / self.speed

    def deliver_parcels(self, count: int) -> Iterator[float]:
        for _ in range(count):
            goal = draw_number(WIDTH), draw_number(WIDTH)
            distance = self.grid.find_distance(self.position, goal)
            self.position, self.total_distance = goal, self.total_distance + distance
            yield self.compute_duration(distance)


class Van(Courier):
    speed = 3.0

    def compute_duration(self, distance: int) -> float:
        return super().compute_duration(distance) + math.sqrt(distance)


grid = Grid()
couriers = [(Van if draw_number(3) else Courier)(grid) for _ in range(20)]
events = [(0.0, i, courier.deliver_parcels(job["size"])) for i, courier in enumerate(couriers)]
while events:
    now, index, process = heapq.heappop(events)
    try:
        heapq.heappush(events, (now + next(process), index, process))
    except StopIteration:
        print(f"{index:3} {now:10.3f} {couriers[index].total_distance}")
