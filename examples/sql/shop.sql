CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT NOT NULL, city TEXT NOT NULL);
CREATE TABLE orders (id INTEGER PRIMARY KEY, customer INTEGER NOT NULL REFERENCES customers, placed TEXT NOT NULL, cents INTEGER NOT NULL);
CREATE TABLE staff_logins (name TEXT PRIMARY KEY, password_hash TEXT NOT NULL);

INSERT INTO customers VALUES (1, 'Amara Obi', 'Leeds'), (2, 'Tom Reyes', 'Bristol'), (3, 'Mei Tan', 'Leeds'), (4, 'Jon Berg', 'York');
INSERT INTO orders VALUES
  (1, 1, '2026-02-11', 12000), (2, 2, '2026-02-19', 8450), (3, 3, '2026-03-02', 25250),
  (4, 1, '2026-03-15', 4000), (5, 4, '2026-03-28', 19999), (6, 2, '2026-04-04', 15500);
INSERT INTO staff_logins VALUES ('admin', 'not a real hash');
