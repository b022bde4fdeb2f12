def page_faults(state: int, requests: int, frames: int) -> tuple[int, list[int]]:
    """A page that was used again gets a second chance before it is replaced."""
    pages = [-1] * frames
    used = [False] * frames
    hand = faults = page = 0
    for _ in range(requests):
        state = (state * 75 + 74) % 65537
        page = (page + state % 5 - 2) % 11
        if page in pages:
            used[pages.index(page)] = True
            continue
        faults += 1
        while used[hand]:
            used[hand] = False
            hand = (hand + 1) % frames
        pages[hand] = page
        hand = (hand + 1) % frames
    return faults, pages
