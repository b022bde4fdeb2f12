def run_queues(state: int, ticks: int, boost: int) -> tuple[int, int]:
    """A job that uses up its turn drops to a queue with longer turns and less priority."""
    queues: list[list[list[int]]] = [[], [], []]
    finished = waited = used = 0
    for now in range(ticks):
        state = (state * 75 + 74) % 65537
        if state % 5 == 0:
            queues[0].append([now, state % 7 + 1])
        if now % boost == 0:
            queues = [queues[0] + queues[1] + queues[2], [], []]
        level = 0 if queues[0] else 1 if queues[1] else 2
        if not queues[level]:
            continue
        job = queues[level][0]
        job[1] -= 1
        used += 1
        if job[1] == 0:
            finished += 1
            waited += now - queues[level].pop(0)[0]
            used = 0
        elif used > level:
            queues[min(level + 1, 2)].append(queues[level].pop(0))
            used = 0
    return finished, waited
