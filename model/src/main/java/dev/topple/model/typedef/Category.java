package dev.topple.model.typedef;

/** The six lists of a typedef file. */
public enum Category {
    ENUM("enumDefs"),
    STRUCT("structDefs"),
    CLASSIFICATION("classificationDefs"),
    ENTITY("entityDefs"),
    RELATIONSHIP("relationshipDefs"),
    BUSINESS_METADATA("businessMetadataDefs");

    private final String listName;

    Category(String listName) {
        this.listName = listName;
    }

    public String listName() {
        return listName;
    }
}
