def place_queens(holes: list[int], tries: int) -> tuple[int, list[int]]:
    """Backtracks on a board with one hole in each row, until the tries are used up."""
    size = len(holes)
    placed: list[int] = []
    column = retreats = 0
    for _ in range(tries):
        row = len(placed)
        if column == size or row == size:
            column = placed.pop() + 1
            retreats += 1
            continue
        free = column != holes[row]
        above = row - 1
        while free and above >= 0:
            free = abs(placed[above] - column) not in (0, row - above)
            above -= 1
        if free:
            placed.append(column)
            column = 0
        else:
            column += 1
    return retreats, placed
