//! What a database says of its tables.

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct DataTable {
    /// As changed rows and foreign keys name it. It has its schema only if another table has the
    /// same name.
    pub name: String,
    /// As a query must write it.
    pub sql_name: String,
    pub columns: Vec<DataColumn>,
    /// Empty if it has none.
    pub primary_key: Vec<String>,
    pub unique_keys: Vec<Vec<String>>,
    pub foreign_keys: Vec<ForeignKey>,
    /// It is not compared, as it holds sessions, a cache or the like.
    pub is_noise: bool,
    /// It is a view that the pack has compared like a table.
    pub is_view: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct DataColumn {
    pub name: String,
    /// As a query must write it.
    pub sql_name: String,
    /// Its type in the database's own words.
    pub declared: String,
    pub kind: ColumnKind,
    /// The database numbers new rows in it.
    pub is_auto_increment: bool,
    /// It is not compared, and changed rows lack it.
    pub is_noise: bool,
    /// Changed rows have a mask in place of its value.
    pub is_secret: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum ColumnKind {
    Integer,
    Decimal,
    Text,
    /// Some sites keep their text so.
    Bytes,
    Time,
    Truth,
    #[default]
    Other,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct ForeignKey {
    pub columns: Vec<String>,
    pub table: String,
    /// That table's columns, one for each of `columns`.
    pub references: Vec<String>,
}

impl DataTable {
    pub fn column(&self, name: &str) -> Option<&DataColumn> {
        self.columns.iter().find(|column| column.name == name)
    }

    /// The columns that tell its rows apart. Empty if none do.
    pub fn key(&self) -> &[String] {
        match self.unique_keys.first() {
            Some(unique) if self.primary_key.is_empty() => unique,
            _ => &self.primary_key,
        }
    }

    /// Its primary key, if that is one whole number.
    pub fn id_column(&self) -> Option<&DataColumn> {
        let [name] = &self.primary_key[..] else { return None };
        self.column(name).filter(|column| column.kind == ColumnKind::Integer)
    }
}

impl ColumnKind {
    /// Of a type as any of the databases declares it.
    pub fn of(declared: &str) -> Self {
        let declared = declared.to_lowercase();
        if declared.ends_with("[]") {
            return Self::Other;
        }
        let mut words = declared.split(['(', ' ']).filter(|word| *word != "unsigned");
        match words.next().unwrap_or_default() {
            "int" | "integer" | "tinyint" | "smallint" | "mediumint" | "bigint" | "big"
            | "int2" | "int4" | "int8" => Self::Integer,
            "decimal" | "numeric" | "real" | "float" | "double" | "money" => Self::Decimal,
            "date" | "datetime" | "time" | "timestamp" | "year" => Self::Time,
            "bool" | "boolean" => Self::Truth,
            "enum" | "set" | "json" | "jsonb" | "uuid" | "clob" => Self::Text,
            "bytea" | "bit" => Self::Bytes,
            word if word.ends_with("blob") || word.ends_with("binary") => Self::Bytes,
            word if word.contains("char") || word.ends_with("text") => Self::Text,
            _ => Self::Other,
        }
    }
}
