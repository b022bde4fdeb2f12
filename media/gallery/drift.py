def stock_after(days: int) -> int:
    stock = 500
    for day in range(days):
        stock -= stock // 9 + day % 7
        if stock < 200:
            stock += 300 + day % 101
    return stock
