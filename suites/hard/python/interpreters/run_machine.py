def run_machine(memory: list[int], fuel: int) -> tuple[int, int, int]:
    """Runs a program that shares its memory with its data, and so rewrites itself."""
    counter = total = jumps = 0
    for tick in range(fuel):
        code, address = divmod(memory[counter], len(memory))
        counter = (counter + 1) % len(memory)
        if code % 4 == 0:
            total = (total + memory[address] + 1) % 97
        elif code % 4 == 1:
            memory[address], total = total, memory[address]
        elif code % 4 == 2 and total % 3 == 0:
            counter = address
            jumps += 1
        else:
            total = (total * 2 + address) % 97
        if tick % 7 == 0:
            memory[counter] = (memory[counter] + total + tick // 7) % 97
    return counter, total, jumps
