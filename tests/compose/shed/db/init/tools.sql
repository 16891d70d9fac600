CREATE TABLE tools (name varchar(20) PRIMARY KEY);
INSERT INTO tools VALUES ("spade");
