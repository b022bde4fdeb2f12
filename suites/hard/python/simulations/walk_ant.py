def walk_ant(rows: list[str], moves: int) -> tuple[int, int, int]:
    """An ant turns by the colour under it, changes that colour, and walks on. Edges wrap."""
    grid = [list(map(int, row)) for row in rows]
    x = y = dx = bounces = 0
    dy = 1
    for _ in range(moves):
        colour = grid[y][x]
        if colour == 0:
            dx, dy = -dy, dx
        elif colour == 1:
            dx, dy = dy, -dx
        elif (x + y) % 3 == 0:
            dx, dy = -dx, -dy
            bounces += 1
        grid[y][x] = (colour + 1) % 3
        x = (x + dx) % len(grid[0])
        y = (y + dy) % len(grid)
    return x, y, bounces
